package dev.parley.handler.internal.wait;

/**
 * Makes a stack overflow strike before an operation has changed anything. Halfway through one, it could leave a partner
 * claimed and never answered, and there would be no room to put that right.
 *
 * <p>The check is a call to a method with 8 KB of local variables. HotSpot makes sure that such a frame would fit even
 * when it runs compiled code, which has no use for them, so the check costs one call. The method is too long to inline,
 * which would move the check to the start of its caller.
 */
public final class StackRoom {
    /** Is never set, but no compiler knows that. */
    @SuppressWarnings("FieldCanBeFinal")
    private static boolean never = false;

    private StackRoom() {}

    /** Throws {@link StackOverflowError} unless there is room for an operation. A turn has been given its room. */
    public static void require() {
        try {
            touch();
        } catch (StackOverflowError overflow) {
            if (!ThreadRecord.current().threadless()) {
                throw overflow;
            }
        }
    }

    /** Tells whether there is room for a turn. */
    static boolean isEnough() {
        try {
            touch();
            return true;
        } catch (StackOverflowError overflow) {
            return false;
        }
    }

    @SuppressWarnings({"UnusedVariable", "MultiVariableDeclaration"})
    private static void touch() {
        if (never) {
            // spotless:off
            long
                aa=0,ab=0,ac=0,ad=0,ae=0,af=0,ag=0,ah=0,ai=0,aj=0,ak=0,al=0,am=0,an=0,ao=0,ap=0,aq=0,ar=0,as=0,at=0,
                au=0,av=0,aw=0,ax=0,ay=0,az=0,ba=0,bb=0,bc=0,bd=0,be=0,bf=0,bg=0,bh=0,bi=0,bj=0,bk=0,bl=0,bm=0,bn=0,
                bo=0,bp=0,bq=0,br=0,bs=0,bt=0,bu=0,bv=0,bw=0,bx=0,by=0,bz=0,ca=0,cb=0,cc=0,cd=0,ce=0,cf=0,cg=0,ch=0,
                ci=0,cj=0,ck=0,cl=0,cm=0,cn=0,co=0,cp=0,cq=0,cr=0,cs=0,ct=0,cu=0,cv=0,cw=0,cx=0,cy=0,cz=0,da=0,db=0,
                dc=0,dd=0,de=0,df=0,dg=0,dh=0,di=0,dj=0,dk=0,dl=0,dm=0,dn=0,dp=0,dq=0,dr=0,ds=0,dt=0,du=0,dv=0,dw=0,
                dx=0,dy=0,dz=0,ea=0,eb=0,ec=0,ed=0,ee=0,ef=0,eg=0,eh=0,ei=0,ej=0,ek=0,el=0,em=0,en=0,eo=0,ep=0,eq=0,
                er=0,es=0,et=0,eu=0,ev=0,ew=0,ex=0,ey=0,ez=0,fa=0,fb=0,fc=0,fd=0,fe=0,ff=0,fg=0,fh=0,fi=0,fj=0,fk=0,
                fl=0,fm=0,fn=0,fo=0,fp=0,fq=0,fr=0,fs=0,ft=0,fu=0,fv=0,fw=0,fx=0,fy=0,fz=0,ga=0,gb=0,gc=0,gd=0,ge=0,
                gf=0,gg=0,gh=0,gi=0,gj=0,gk=0,gl=0,gm=0,gn=0,go=0,gp=0,gq=0,gr=0,gs=0,gt=0,gu=0,gv=0,gw=0,gx=0,gy=0,
                gz=0,ha=0,hb=0,hc=0,hd=0,he=0,hf=0,hg=0,hh=0,hi=0,hj=0,hk=0,hl=0,hm=0,hn=0,ho=0,hp=0,hq=0,hr=0,hs=0,
                ht=0,hu=0,hv=0,hw=0,hx=0,hy=0,hz=0,ia=0,ib=0,ic=0,id=0,ie=0,ig=0,ih=0,ii=0,ij=0,ik=0,il=0,im=0,in=0,
                io=0,ip=0,iq=0,ir=0,is=0,it=0,iu=0,iv=0,iw=0,ix=0,iy=0,iz=0,ja=0,jb=0,jc=0,jd=0,je=0,jf=0,jg=0,jh=0,
                ji=0,jj=0,jk=0,jl=0,jm=0,jn=0,jo=0,jp=0,jq=0,jr=0,js=0,jt=0,ju=0,jv=0,jw=0,jx=0,jy=0,jz=0,ka=0,kb=0,
                kc=0,kd=0,ke=0,kf=0,kg=0,kh=0,ki=0,kj=0,kk=0,kl=0,km=0,kn=0,ko=0,kp=0,kq=0,kr=0,ks=0,kt=0,ku=0,kv=0,
                kw=0,kx=0,ky=0,kz=0,la=0,lb=0,lc=0,ld=0,le=0,lf=0,lg=0,lh=0,li=0,lj=0,lk=0,ll=0,lm=0,ln=0,lo=0,lp=0,
                lq=0,lr=0,ls=0,lt=0,lu=0,lv=0,lw=0,lx=0,ly=0,lz=0,ma=0,mb=0,mc=0,md=0,me=0,mf=0,mg=0,mh=0,mi=0,mj=0,
                mk=0,ml=0,mm=0,mn=0,mo=0,mp=0,mq=0,mr=0,ms=0,mt=0,mu=0,mv=0,mw=0,mx=0,my=0,mz=0,na=0,nb=0,nc=0,nd=0,
                ne=0,nf=0,ng=0,nh=0,ni=0,nj=0,nk=0,nl=0,nm=0,nn=0,no=0,np=0,nq=0,nr=0,ns=0,nt=0,nu=0,nv=0,nw=0,nx=0,
                ny=0,nz=0,oa=0,ob=0,oc=0,od=0,oe=0,of=0,og=0,oh=0,oi=0,oj=0,ok=0,ol=0,om=0,on=0,oo=0,op=0,oq=0,or=0,
                os=0,ot=0,ou=0,ov=0,ow=0,ox=0,oy=0,oz=0,pa=0,pb=0,pc=0,pd=0,pe=0,pf=0,pg=0,ph=0,pi=0,pj=0,pk=0,pl=0,
                pm=0,pn=0,po=0,pp=0,pq=0,pr=0,ps=0,pt=0,pu=0,pv=0,pw=0,px=0,py=0,pz=0,qa=0,qb=0,qc=0,qd=0,qe=0,qf=0,
                qg=0,qh=0,qi=0,qj=0,qk=0,ql=0,qm=0,qn=0,qo=0,qp=0,qq=0,qr=0,qs=0,qt=0,qu=0,qv=0,qw=0,qx=0,qy=0,qz=0,
                ra=0,rb=0,rc=0,rd=0,re=0,rf=0,rg=0,rh=0,ri=0,rj=0,rk=0,rl=0,rm=0,rn=0,ro=0,rp=0,rq=0,rr=0,rs=0,rt=0,
                ru=0,rv=0,rw=0,rx=0,ry=0,rz=0,sa=0,sb=0,sc=0,sd=0,se=0,sf=0,sg=0,sh=0,si=0,sj=0,sk=0,sl=0,sm=0,sn=0,
                so=0,sp=0,sq=0,sr=0,ss=0,st=0,su=0,sv=0,sw=0,sx=0,sy=0,sz=0,ta=0,tb=0,tc=0,td=0,te=0,tf=0,tg=0,th=0,
                ti=0,tj=0,tk=0,tl=0,tm=0,tn=0,to=0,tp=0,tq=0,tr=0,ts=0,tt=0,tu=0,tv=0,tw=0,tx=0,ty=0,tz=0,ua=0,ub=0;
            // spotless:on
            throw new AssertionError();
        }
    }
}
